study: 1
title: Liu and Jiang (2018), the MORDM cell by MCMC
test: ordinal.qmc
model: mordm
examinees: 500
profiles: given
# Of 00, 01, 10 and 11.
shares: 0.351 0.156 0.074 0.419
# As in ordinal.yaml.
intercept: -1.3..2.1
step: 1.1..2.9
effect: 2.3..3.4
replications: 20
methods: [mordm mcmc published, mordm mcmc, mordm]
