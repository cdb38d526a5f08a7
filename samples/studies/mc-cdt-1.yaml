study: 1
title: Guo, Zhou and Li (2023), Study 1
test: de-la-torre.qmc
model: mc-cdt
# High, moderate and low quality.
hit-rate: [0.85..0.95, 0.75..0.85, 0.65..0.75]
testlet-variance: [0.25, 0.5, 1]
testlets: [3, 6]
examinees: 3000
profiles: correlated
correlation: 0.5
replications: 30
# The paper's MC1 is mc-s-dina1. Its priors hold profiles uniform; plain mc-s-dina1 estimates their shares.
methods: [mc-cdt uniform, mc-s-dina1 uniform, mc-s-dina1, truth]
