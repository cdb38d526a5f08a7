study: 1
title: Liu and Jiang (2018), the simulation study
test: ordinal.qmc
# The paper simulates from its fits to a survey, data.Students of the R package CDM. These are not its own parameters:
# each range spans QMC's ml estimates on that survey and the few values that the paper's text quotes.
cases:
  - { model: ordm, intercept: -1.2..1.2, step: 0.3..3.6, effect: 2..4.3 }
  - { model: mordm, intercept: -1.3..2.1, step: 1.1..2.9, effect: 2.3..3.4 }
examinees: 500
profiles: given
# Of 00, 01, 10 and 11.
shares: 0.351 0.156 0.074 0.419
replications: 100
methods: [ordm, mordm, truth]
