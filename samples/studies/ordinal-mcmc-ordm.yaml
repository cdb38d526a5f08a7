study: 1
title: Liu and Jiang (2018), the ORDM cell by MCMC
test: ordinal.qmc
model: ordm
examinees: 500
profiles: given
# Of 00, 01, 10 and 11.
shares: 0.351 0.156 0.074 0.419
# As in ordinal.yaml.
intercept: -1.2..1.2
step: 0.3..3.6
effect: 2..4.3
replications: 20
methods: [ordm mcmc published, ordm mcmc, ordm]
