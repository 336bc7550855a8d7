version: 1
rules:
  - allow: pay/list_*
  - allow: pay/refund
    where:
      amount: "<=100"
      currency: [EUR, USD]
      note: {any: [absent, {prefix: "Café"}]}
    maxCalls: 5
    maxSum: {amount: 250.5}
    rate: {calls: 100, per: 1h}
  - deny: pay/refund
    where: {amount: {not: {greater: 0}}}
    reason: a refund must be positive
