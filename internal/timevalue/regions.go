package timevalue

import (
	"archive/zip"
	_ "embed"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"
)

// database is the IANA time zone database, which is in the public domain, as Go packages it.
// time.LoadLocation would prefer the machine's files, and then a journal could replay differently elsewhere.
//
//go:generate cp $GOROOT/lib/time/zoneinfo.zip .
//go:embed zoneinfo.zip
var database string

// regions has, for each name, a function that loads the rules once.
var regions = sync.OnceValue(func() map[string]func() *time.Location {
	archive := must(zip.NewReader(strings.NewReader(database), int64(len(database))))
	byName := make(map[string]func() *time.Location, len(archive.File))
	for _, file := range archive.File {
		byName[file.Name] = sync.OnceValue(func() *time.Location {
			return must(time.LoadLocationFromTZData(file.Name, must(fs.ReadFile(archive, file.Name))))
		})
	}
	// Java has none of these. The first three would silently ignore summer time.
	for _, name := range [...]string{"EST", "MST", "HST", "ROC", "Factory", "GMT+0", "GMT-0"} {
		delete(byName, name)
	}
	return byName
})

// must is for reading the embedded database, all of which a test loads.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// RegionNames returns the name of every region, sorted. The caller must not change the list.
var RegionNames = sync.OnceValue(func() []string {
	names := make([]string, 0, len(regions()))
	for name := range regions() {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
})

func regionNamed(name string) (zone Zone, ok bool) {
	load := regions()[name]
	if load == nil {
		return zone, false
	}
	rules := load()
	return Zone{Name: rules.String(), rules: rules}, true
}

// regionAbbreviated returns the region that Java reads for a short name. BST and IST each stand for several.
func regionAbbreviated(name string) (zone Zone, ok bool) {
	for _, region := range [...]struct{ winter, summer, name string }{
		{"EST", "EDT", "America/New_York"}, {"CST", "CDT", "America/Chicago"}, {"MST", "MDT", "America/Denver"},
		{"PST", "PDT", "America/Los_Angeles"}, {"AKST", "AKDT", "America/Juneau"}, {"HST", "HST", "Pacific/Honolulu"},
		{"WET", "WEST", "Atlantic/Canary"}, {"CET", "CEST", "Europe/Paris"}, {"EET", "EEST", "Asia/Famagusta"},
		{"MSK", "MSK", "Europe/Kirov"}, {"HKT", "HKT", "Asia/Hong_Kong"}, {"JST", "JST", "Asia/Tokyo"}, {"KST", "KST", "Asia/Seoul"},
		{"AEST", "AEDT", "Australia/Sydney"}, {"NZST", "NZDT", "Pacific/Auckland"},
	} {
		if name == region.winter || name == region.summer {
			return regionNamed(region.name)
		}
	}
	return zone, false
}

// suggestRegion returns the region that an unknown id may have meant, or "".
func suggestRegion(id string) string {
	if zone, ok := regionAbbreviated(id); ok {
		return zone.Name
	}
	city := strings.ReplaceAll(id[strings.LastIndexByte(id, '/')+1:], " ", "_")
	for _, name := range RegionNames() {
		if strings.EqualFold(name[strings.LastIndexByte(name, '/')+1:], city) {
			return name
		}
	}
	return ""
}
