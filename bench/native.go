package main

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// inGo has each workload as plain Go, the ceiling for any engine.
var inGo = map[string]func() string{
	"small": goSmall, "input": goSmall, "report": goReport, "records": goRecords, "strings": goStrings, "json": goJSON, "typed": goJSON, "logs": goLogs,
	"fib": func() string { return fmt.Sprintln(fib(32)) },
	"hostcall": func() string {
		sum := 0
		for i := range 1_000_000 {
			sum += tax(i, 19)
		}
		return fmt.Sprintln(sum)
	},
	"loop": func() string {
		sum := 0
		for i := range 10_000_000 {
			if i%3 == 0 {
				sum = (sum + i) % 1000003
			} else {
				sum++
			}
		}
		return fmt.Sprintln(sum)
	},
	"pi": func() string {
		pi, sign := 0.0, 1.0
		for i := range 5_000_000 {
			pi, sign = pi+sign/(2*float64(i)+1), -sign
		}
		return fmt.Sprintln(int(pi * 4000000))
	},
	"tree": func() string {
		total := 0
		for range 16 {
			total += grow(14).count()
		}
		return fmt.Sprintln(total)
	},
}

func fib(n int) int {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}

type node struct{ left, right *node }

func grow(depth int) *node {
	if depth == 0 {
		return &node{}
	}
	return &node{grow(depth - 1), grow(depth - 1)}
}

func (n *node) count() int {
	if n == nil {
		return 0
	}
	return 1 + n.left.count() + n.right.count()
}

func goSmall() string {
	var out strings.Builder
	for _, o := range orders(20) {
		if o.Paid && o.Price <= 30 {
			fmt.Fprintf(&out, "- %s: $%d\n", o.Customer, o.Price)
		}
	}
	return out.String()
}

func goStrings() string {
	counts := map[string]int{}
	for i := range 200_000 {
		parts := strings.Split("user"+strconv.Itoa(i%1000)+",page"+strconv.Itoa(i%37)+","+strconv.Itoa(i), ",")
		counts[strings.ToUpper(parts[0])+"/"+parts[1]]++
	}
	return fmt.Sprintln(len(counts))
}

func goLogs() string {
	entry, bytes := regexp.MustCompile(`^(\S+) (\S+) \[([^\]]+)\] "(\w+) (\S+) [^"]*" (\d{3}) (\d+)$`), 0
	for i := range 20_000 {
		line := fmt.Sprintf(`10.0.0.%d bob [10/Oct/2020:13:55:36 -0700] "GET /index/%d.html HTTP/1.1" %d %d`, i%250, i, 200+i%3*100, i)
		if match := entry.FindStringSubmatch(line); match != nil && match[6] == "200" {
			bytes += must(strconv.Atoi(match[7]))
		}
	}
	return fmt.Sprintln(bytes)
}

type summary struct {
	customer              string
	count, total, largest int
}

// summarize totals the paid rows of at least a quantity by customer, largest first.
func summarize(all []order, quantity int) (summaries []*summary) {
	byCustomer := map[string]*summary{}
	for _, o := range all {
		if !o.Paid || o.Quantity < quantity {
			continue
		}
		s := byCustomer[o.Customer]
		if s == nil {
			s = &summary{customer: o.Customer}
			byCustomer[o.Customer], summaries = s, append(summaries, s)
		}
		s.count, s.total, s.largest = s.count+1, s.total+o.Price*o.Quantity, max(s.largest, o.Price*o.Quantity)
	}
	slices.SortStableFunc(summaries, func(a, b *summary) int { return cmp.Compare(b.total, a.total) })
	return summaries
}

func goRecords() string {
	var out strings.Builder
	for _, s := range summarize(orders(100_000), 2)[:3] {
		fmt.Fprintln(&out, s.customer, s.total)
	}
	return out.String()
}

func goReport() string {
	all, paid, revenue, byCountry := orders(200), 0, 0, map[string]int{}
	var overdue []string
	for _, o := range all {
		if amount := o.Price * o.Quantity; o.Paid {
			paid, revenue, byCountry[o.Country] = paid+1, revenue+amount, byCountry[o.Country]+amount
		} else if amount > 250 {
			overdue = append(overdue, strconv.Itoa(o.ID))
		}
	}
	var out strings.Builder
	fmt.Fprintf(&out, "Orders: %d, paid: %d (%d%%)\nRevenue: %d, tax: %d\nTop customers:\n", len(all), paid, paid*100/len(all), revenue, tax(revenue, 19))
	for i, s := range summarize(all, 0)[:5] {
		tier := "bronze"
		if s.total >= 1500 {
			tier = "gold"
		} else if s.total >= 800 {
			tier = "silver"
		}
		fmt.Fprintf(&out, "%d. %s %s %d orders, %d total, largest %d\n", i+1, strings.ToUpper(s.customer), tier, s.count, s.total, s.largest)
	}
	for _, country := range slices.Sorted(maps.Keys(byCountry)) {
		fmt.Fprintf(&out, "%s: %d (%d%%)\n", country, byCountry[country], byCountry[country]*100/revenue)
	}
	if len(overdue) == 0 {
		return out.String() + "Nothing large is unpaid\n"
	}
	return out.String() + "Chase: " + strings.Join(overdue, ", ") + "\n"
}
