version: 1
rules:
  - allow: pay/list_*
  - allow: pay/refund
    where: {amount: "<=100", currency: [EUR, USD]}
    maxCalls: 5
    maxSum: {amount: 150}
    reason: larger refunds need a manager
  - allow: std/csv/**
  - allow: std/file/File.write
    where: {path: {prefix: reports/}}
