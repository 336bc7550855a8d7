package stdlib

var families = []family{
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
}
