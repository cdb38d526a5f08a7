study: 1
title: Wang, Chiu and Köhn (2023), Study II
test: random
options: [4, 5]
cases:
  - { attributes: 3, items: 20 }
  - { attributes: 5, items: 30 }
profiles: [uniform, correlated]
correlation: 0.3..0.5
mastery: 0.5
examinees: [20, 30, 50, 100]
hit-rate: 0.74..0.9
replications: 100
methods: [mc-npc, npc, dina ml, mc-dina ml, mc-dina, truth]
