package agent

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"

	"github.com/autolang/autolang/internal/lazy"
)

// search lists the functions that match a query best.
func (v *view) search(query string) string {
	const mostShown, longestDoc = 20, 120
	found := slices.DeleteFunc(v.index().rank(query), func(f *entry) bool { return !v.shows(f) })
	if len(found) == 0 {
		return "No function matches. The libraries:\n" + v.overview(2000)
	}
	var b strings.Builder
	for _, f := range found[:min(len(found), mostShown)] {
		b.WriteString(strings.TrimSuffix(f.path()+": "+summary(f.doc, longestDoc), ": ") + "\n")
	}
	if len(found) > mostShown {
		fmt.Fprintf(&b, "%d more match less well.\n", len(found)-mostShown)
	}
	return b.String() + `Use "describe" for their declarations.`
}

// searchIndex ranks functions by BM25F: a word counts for more if it is rare, and if it is in a short and telling field.
type searchIndex struct {
	functions []*entry
	// weights has, for each stem, how much it weighs in each function that has it.
	weights map[string]map[int]float64
	names   [][]string // the stems of each function's own name
}

// searchField is a part of a function that is searched.
type searchField struct {
	weight float64
	text   func(*entry) string
}

var searchFields = []searchField{
	{3, func(f *entry) string { return f.library.name + " " + f.path() }},
	{2, func(f *entry) string { return firstWords(f.doc) }},
	{0.6, func(f *entry) string { return urlPattern().ReplaceAllString(f.doc, "") }},
	{0.3, func(f *entry) string { return f.signatureWith(noDoc) }},
	{0.1, func(f *entry) string { return urlPattern().ReplaceAllString(f.signature, "") }},
}

var urlPattern = lazy.Regexp(`https?://\S+`)

// firstWords returns the first sentence of a doc, or its first few words.
func firstWords(doc string) string {
	const mostWords = 10
	sentence, _, _ := strings.Cut(doc, ". ")
	words := strings.Fields(sentence)
	return strings.Join(words[:min(len(words), mostWords)], " ")
}

// The usual constants of BM25.
const saturation, lengthPenalty = 1.2, 0.75

func newSearchIndex(c *catalog) *searchIndex {
	x := &searchIndex{weights: map[string]map[int]float64{}}
	c.each(func(e *entry) {
		if e.isFunction() {
			x.functions = append(x.functions, e)
		}
	})
	known := stemmer{}
	for _, f := range x.functions {
		x.names = append(x.names, known.stems(f.name))
	}
	for _, field := range searchFields {
		texts, total := make([][]string, len(x.functions)), 0
		for i, f := range x.functions {
			texts[i] = known.stems(field.text(f))
			total += len(texts[i])
		}
		for i, stems := range texts {
			relativeLength := float64(len(stems)*len(texts)) / float64(total)
			for _, stem := range stems {
				if x.weights[stem] == nil {
					x.weights[stem] = map[int]float64{}
				}
				x.weights[stem][i] += field.weight / (1 - lengthPenalty + lengthPenalty*relativeLength)
			}
		}
	}
	return x
}

func (x *searchIndex) rank(query string) (ranked []*entry) {
	const mostWords = 32
	stems := stemmer{}.stems(summary(query, 1000))
	stems = stems[:min(len(stems), mostWords)]
	scores := make([]float64, len(x.functions))
	for _, stem := range stems {
		weights := x.weightsOf(stem)
		rarity := math.Log(1 + (float64(len(x.functions)-len(weights))+0.5)/(float64(len(weights))+0.5))
		for i, weight := range weights {
			scores[i] += rarity * weight / (saturation + weight)
		}
	}
	var found []int
	for i, score := range scores {
		if score > 0 {
			found, scores[i] = append(found, i), score*(1+nameBonus*fractionInQuery(x.names[i], stems))
		}
	}
	slices.SortStableFunc(found, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	for _, i := range found {
		ranked = append(ranked, x.functions[i])
	}
	return ranked
}

// nameBonus favours a function whose name has nothing that the query lacks: get_repo over get_repo_ruleset.
const nameBonus = 0.5

func fractionInQuery(name, query []string) float64 {
	asked := 0
	for _, stem := range name {
		if slices.Contains(query, stem) {
			asked++
		}
	}
	return float64(asked) / float64(max(len(name), 1))
}

// weightsOf returns a stem's weight in each function. One that is not in the index matches, at half weight, the words
// that contain it. That finds the start of a word, and words in a language that has no spaces.
func (x *searchIndex) weightsOf(stem string) map[int]float64 {
	if weights := x.weights[stem]; weights != nil {
		return weights
	}
	weights := map[int]float64{}
	for word, inWord := range x.weights {
		if strings.Contains(word, stem) {
			for i, weight := range inWord {
				weights[i] = max(weights[i], weight/2)
			}
		}
	}
	return weights
}

// stemmer holds the stem of each word that it has met.
type stemmer map[string]string

// stems splits text into words, names in camel case too, and leaves out the commonest.
func (s stemmer) stems(text string) (stems []string) {
	for _, word := range words(text) {
		stem, met := s[word]
		if !met {
			if lower := strings.ToLower(word); !slices.Contains(stopWords, lower) {
				stem = english.Stem(cmp.Or(synonyms[lower], lower), true)
			}
			s[word] = stem
		}
		if stem != "" {
			stems = append(stems, stem)
		}
	}
	return stems
}

var stopWords = strings.Fields("a an the of to in on for by from with and or is are be it its that this as at s")

// synonyms maps the short forms and synonyms that APIs use to one word.
var synonyms = map[string]string{
	"repo": "repository", "repos": "repository", "org": "organization", "orgs": "organization", "organisation": "organization",
	"config": "configuration", "env": "environment", "db": "database", "dir": "directory", "folder": "directory", "msg": "message",
	"remove": "delete", "edit": "update", "modify": "update", "fetch": "get", "retrieve": "get",
}

func words(text string) (words []string) {
	for field := range strings.FieldsFuncSeq(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		start, previous := 0, ' '
		for at, c := range field {
			if unicode.IsUpper(c) && unicode.IsLower(previous) {
				words, start = append(words, field[start:at]), at
			}
			previous = c
		}
		words = append(words, field[start:])
	}
	return words
}
