study: 1
title: Wang, Chiu and Köhn (2023), Study I
test: de-la-torre.qmc
examinees: [20, 30, 50, 100, 1000]
hit-rate: 0.82
profiles: [uniform, correlated]
correlation: 0.3..0.5
# The paper does not give its thresholds, so both usual choices are run.
mastery: [graded, 0.5]
replications: 100
# The paper's DINA and MC-DINA are fitted by maximum likelihood. Plain mc-dina is QMC's default estimator.
methods: [mc-npc, npc, dina ml, mc-dina ml, mc-dina, truth]
