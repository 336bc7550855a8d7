package agent

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Image is a picture for the model.
type Image struct {
	MIMEType string
	Data     []byte
}

// Images returns the first 20 of MCP's image blocks that are in the script's value. Text has a numbered mark in place of each.
func (r Reply) Images() []Image {
	var finder imageFinder
	if r.Err == nil && r.Result != nil {
		finder.replace(r.Result.Value)
	}
	return finder.found
}

const mostImages = 20

type imageFinder struct{ found []Image }

// replace returns a copy of JSON-shaped data with a mark for each image.
func (f *imageFinder) replace(data any) any {
	switch data := data.(type) {
	case []any:
		items := make([]any, len(data))
		for i, item := range data {
			items[i] = f.replace(item)
		}
		return items
	case map[string]any:
		if image, isImage := imageOf(data); isImage {
			return f.mark(image)
		}
		members := make(map[string]any, len(data))
		for _, key := range slices.Sorted(maps.Keys(data)) {
			members[key] = f.replace(data[key])
		}
		return members
	}
	return data
}

func (f *imageFinder) mark(image Image) string {
	if len(f.found) == mostImages {
		return fmt.Sprintf("[an image past the limit of %d]", mostImages)
	}
	f.found = append(f.found, image)
	return fmt.Sprintf("[image %d: %.40s, %d bytes]", len(f.found), image.MIMEType, len(image.Data))
}

// imageOf reads an image block, or a resource that holds an image.
func imageOf(block map[string]any) (Image, bool) {
	encoded, _ := block["data"].(string)
	switch block["type"] {
	case "image":
	case "resource":
		block, _ = block["resource"].(map[string]any)
		encoded, _ = block["blob"].(string)
	default:
		return Image{}, false
	}
	mimeType, _ := block["mimeType"].(string)
	if !strings.HasPrefix(mimeType, "image/") {
		return Image{}, false
	}
	data, err := base64.StdEncoding.DecodeString(encoded)
	return Image{mimeType, data}, err == nil && len(data) > 0
}
