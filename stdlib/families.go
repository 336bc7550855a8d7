package stdlib

var families = []family{
	{"core", checkerFuncs},
	{"sequences", generatorFuncs},
	{"core", coreFuncs},
	{"lists", listFuncs},
	{"collections", collectionFuncs},
	{"maps", mapFuncs},
	{"sorting", sortFuncs},
	{"numbers", numberFuncs},
	{"math", mathFuncs},
	{"random", randomFuncs},
	{"text", textFuncs},
	{"text", searchFuncs},
	{"chars", charFuncs},
	{"builders", builderFuncs},
	{"format", formatFuncs},
	{"regex", regexFuncs},
	{"decimals", decimalFuncs},
	{"bigintegers", bigIntegerFuncs},
}
