study: 1
title: Guo, Zhou and Li (2023), one cell of Study 1 by MCMC
test: de-la-torre.qmc
model: mc-cdt
hit-rate: 0.75..0.85
testlet-variance: 0.5
testlets: 3
examinees: 3000
profiles: correlated
correlation: 0.5
replications: 4
methods: [mc-cdt mcmc published, mc-cdt uniform]
