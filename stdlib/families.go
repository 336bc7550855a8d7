package stdlib

var families = []family{}
