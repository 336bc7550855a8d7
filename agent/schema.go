package agent

import (
	"maps"
	"slices"
)

func schemaOf(looksUp bool) map[string]any {
	properties := map[string]any{"script": map[string]any{"type": "string", "description": "The Kotlin script to run."}}
	schema := map[string]any{"type": "object", "properties": properties, "additionalProperties": false}
	if !looksUp {
		schema["required"] = []string{"script"}
		return schema
	}
	properties["search"] = map[string]any{"type": "string", "description": "Keywords to find functions by. Empty or left out beside a script."}
	properties["describe"] = map[string]any{
		"type": "array", "items": map[string]any{"type": "string"},
		"description": "Names of functions, classes or libraries to get the declarations of. Empty or left out beside a script.",
	}
	return schema
}

func propertiesOf(schema map[string]any) map[string]any {
	properties, _ := schema["properties"].(map[string]any)
	return properties
}

// StrictSchema returns Schema with every property required, as OpenAI's strict mode needs. The model leaves the unused ones empty.
func (t *Tool) StrictSchema() map[string]any {
	strict := maps.Clone(t.Schema)
	strict["required"] = slices.Sorted(maps.Keys(propertiesOf(strict)))
	return strict
}

// GeminiSchema returns Schema without additionalProperties, which Gemini refuses in a function's parameters.
func (t *Tool) GeminiSchema() map[string]any {
	plain := maps.Clone(t.Schema)
	delete(plain, "additionalProperties")
	return plain
}
