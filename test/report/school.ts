// A small test whose results can be worked out by hand, with names and texts that must stay text.
export const TEST = `title "Take <b>away</b> </script><!--"
attribute subtract "Subtract like fractions"
attribute borrow "Borrow from the whole" requires subtract
attribute simplify
misconception flip "Takes the smaller from the larger"

item S1 "<img src=x onerror=alert(1)> 5/7 - 2/7"
 *A subtract "3/7"
  B - "7/7" why "That is the sum."
  C -
item S2
 *A subtract
  B -
  C -
item R1 "=2+2"
 *A simplify
  B -
  C -
item R2
 *A simplify
  B -
  C -
${[1, 2, 3, 4, 5]
  .map(
    (j) => `item B${j} "2 4/12 - 7/12"
 *A borrow "1 9/12"
  B subtract shows flip "2 3/12" why "Borrow first."
  C -`,
  )
  .join('\n')}
`;

export const CLASS = `id,name,S1,S2,R1,R2,B1,B2,B3,B4,B5
007,Zoë Ångström,A,A,A,A,A,A,A,A,A
008,محمد,A,A,B,C,B,B,B,B,A
=1+1,<script>alert(1)</script>,B,C,B,C,C,C,C,C,C
010,constructor,A,A,A,B,A,A,A,A,A
011,"Silent, ""Sam""",,,,,,,,,
-5,_x0041_,A,,,,,,,,B
`;

export const FILES = { 'test.qmc': `responses "class.csv" name name\n${TEST}`, 'class.csv': CLASS };
