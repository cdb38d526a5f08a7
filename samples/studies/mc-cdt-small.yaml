study: 1
title: Guo, Zhou and Li (2023), the study of small samples
# Its design is in an appendix. The paper's text gives the numbers of students and items; the rest is as in Study 1.
test: de-la-torre.qmc
items: [15, 30]
examinees: [250, 500, 1000, 2000]
model: mc-cdt
hit-rate: [0.85..0.95, 0.75..0.85, 0.65..0.75]
testlet-variance: 0.5
testlets: 3
profiles: correlated
correlation: 0.5
replications: 30
methods: [mc-cdt uniform, mc-s-dina1 uniform, truth]
