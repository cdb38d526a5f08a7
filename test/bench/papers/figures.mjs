export const short = (value) => (value === undefined ? '' : value.toFixed(3).replace(/^(-?)0\./, '$1.'));
export const mean = (values) => values.reduce((a, b) => a + b) / values.length;
export const rootMeanSquare = (values) => Math.sqrt(mean(values.map((value) => value ** 2)));

/** Each student's chance of being right when a nearest-profile method breaks its ties at random. */
export const rightByLot = (examinees, truth) =>
  examinees.map(({ tied }, i) => tied.includes(truth[i + 1][1]) / tied.length);
