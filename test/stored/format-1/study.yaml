study: 1
test: test.qmc
examinees: [10, 20]
hit-rate: 0.7..0.9
replications: 2
methods: [mc-npc, mc-dina ml]
