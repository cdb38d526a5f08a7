study: 1
title: Wang, Chiu and Köhn (2023), Study II on the one test that it prints
test: wang-chiu-koehn.qmc
profiles: [uniform, correlated]
correlation: 0.3..0.5
examinees: 100
hit-rate: 0.74..0.9
replications: 100
methods: [mc-npc, npc, dina ml]
