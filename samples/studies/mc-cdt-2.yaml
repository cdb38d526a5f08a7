study: 1
title: Guo, Zhou and Li (2023), Study 2
test: de-la-torre.qmc
# With no variance, mc-cdt is mc-s-dina1.
model: mc-cdt
testlet-variance: 0
hit-rate: [0.85..0.95, 0.75..0.85, 0.65..0.75]
testlets: [3, 6]
examinees: 3000
profiles: correlated
correlation: 0.5
replications: 30
methods: [mc-cdt uniform, mc-s-dina1 uniform, mc-s-dina1, truth]
