package main

import (
	"bytes"
	"fmt"
)

// drawChart draws a bar for each workload's ratio, with a line where the best peer stands.
func drawChart(table []row) []byte {
	const left, top, pitch, width = 170, 44, 26, 440.0
	most := 1.0
	for _, r := range table {
		most = max(most, r.ratio())
	}
	var b bytes.Buffer
	height := top + pitch*len(table) + 26
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="680" height="%d" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="16" y="24" font-weight="bold">Times as fast as the fastest of goja, gopher-lua, starlark-go and tengo</text>
`, height)
	for i, r := range table {
		y, length := top+i*pitch, width*r.ratio()/most
		fmt.Fprintf(&b, `<text x="%d" y="%d" text-anchor="end">%s</text><rect x="%d" y="%d" width="%.0f" height="18" fill="#2f6fb2"/><text x="%.0f" y="%[2]d">%.1[8]f×</text>`+"\n",
			left-8, y+14, r.title(), left, y, length, left+length+6, r.ratio())
	}
	fmt.Fprintf(&b, `<path d="M%.0f %d V%d" stroke="#c2410c" stroke-dasharray="3"/><text x="%.0[1]f" y="%[4]d" text-anchor="middle" fill="#c2410c">best peer</text>
</svg>
`, left+width/most, top-4, height-24, height-10)
	return b.Bytes()
}
