study: 1
title: Liu and Jiang (2018), the simulation study
test: ordinal.qmc
model: [ordm, mordm]
examinees: 500
profiles: given
# Of 00, 01, 10 and 11.
shares: 0.351 0.156 0.074 0.419
# These are not the paper's own parameters, but ranges around the few that its text quotes: a first intercept
# near -0.4 and a step near 2.9. It quotes no effect; the range puts masters one or two categories higher.
intercept: -1..0.5
step: 2..3.5
effect: 2.5..5
replications: 100
methods: [ordm, mordm, truth]
