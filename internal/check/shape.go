package check

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"mcptray/internal/clients/spec"
)

// These are the shapes that the TypeScript SDK's client demands. One value out of shape
// makes it discard the whole reply.

// A shape reports whether a JSON value, nil if absent, is acceptable.
type shape func(json.RawMessage) bool

type field struct {
	name string
	is   shape
}

// invalid names the first field that is out of shape, or gives "".
func (o object) invalid(fields []field) string {
	for _, f := range fields {
		if !f.is(o.get(f.name)) {
			return f.name
		}
	}
	return ""
}

func optional(name string, is shape) field {
	return field{name, func(value json.RawMessage) bool { return value == nil || is(value) }}
}

func objectWith(fields ...field) shape {
	return func(value json.RawMessage) bool { return isObject(value) && members(value).invalid(fields) == "" }
}

func arrayOf(is shape) shape {
	return func(value json.RawMessage) bool {
		return isArray(value) && !slices.ContainsFunc(split(value), func(item json.RawMessage) bool { return !is(item) })
	}
}

func oneOf(texts ...string) shape {
	return func(value json.RawMessage) bool { return slices.Contains(texts, text(value)) }
}

func isBool(value json.RawMessage) bool { return string(value) == "true" || string(value) == "false" }

// isCompound is JavaScript's idea of an object, which takes in arrays.
func isCompound(value json.RawMessage) bool { return isObject(value) || isArray(value) }

func isSchema(value json.RawMessage) bool { return isObject(value) || isBool(value) }

func mapOf(is shape) shape {
	return func(value json.RawMessage) bool {
		for _, member := range members(value).all {
			if !is(member) {
				return false
			}
		}
		return isObject(value)
	}
}

var (
	metaField  = optional("_meta", isObject)
	iconsField = optional("icons", arrayOf(objectWith(
		field{"src", isString}, optional("mimeType", isString), optional("sizes", arrayOf(isString)),
	)))
	listChanged = optional("listChanged", isBool)

	handshakeFields = []field{
		{"capabilities", isObject},
		{"serverInfo", objectWith(field{"name", isString}, field{"version", isString}, iconsField,
			optional("title", isString), optional("description", isString), optional("websiteUrl", isString))},
		optional("instructions", isString), metaField,
	}
	capabilityFields = []field{
		optional("tools", objectWith(listChanged)), optional("prompts", objectWith(listChanged)),
		optional("resources", objectWith(listChanged, optional("subscribe", isBool))),
		optional("logging", isCompound), optional("completions", isCompound), optional("tasks", isObject),
		optional("experimental", mapOf(isCompound)), optional("extensions", mapOf(isCompound)),
	}
	pageFields = []field{optional("nextCursor", isString), metaField}

	toolFields = []field{
		optional("description", isString), optional("title", isString), iconsField, metaField,
		optional("annotations", objectWith(optional("title", isString), optional("readOnlyHint", isBool),
			optional("destructiveHint", isBool), optional("idempotentHint", isBool), optional("openWorldHint", isBool))),
		optional("execution", objectWith(optional("taskSupport", oneOf("required", "optional", "forbidden")))),
	}
	legacySchema = objectWith(field{"type", oneOf("object")},
		optional("properties", mapOf(isCompound)), optional("required", arrayOf(isString)))
	legacyTool = append([]field{{"inputSchema", legacySchema}, optional("outputSchema", compiles)}, toolFields...)
	// The modern revision allows any JSON Schema under the root, and any output schema.
	modernTool = append([]field{{"inputSchema", objectWith(field{"type", oneOf("object")},
		optional("properties", isObject), optional("required", isArray))}}, toolFields...)
)

// flawOf says in which way a tool's field is out of shape.
func flawOf(f field, value json.RawMessage) spec.Flaws {
	isInput := f.name == "inputSchema"
	switch {
	case f.name == "outputSchema" && legacySchema(value):
		return spec.DanglingRef
	case f.name == "outputSchema" && (isObject(value) || isNull(value)):
		return spec.BadOutput
	case f.name == "outputSchema":
		return spec.WrongOutput
	case !isInput && f.is(withoutNulls(value)):
		return spec.NullField
	case !isInput:
		return spec.WrongField
	case !isObject(value):
		return spec.NoInput
	}
	schema := members(withoutNulls(value))
	switch {
	case schema.invalid([]field{optional("properties", mapOf(isSchema)), optional("required", arrayOf(isString))}) != "":
		return spec.WrongProperties
	case text(schema.get("type")) != "object":
		return spec.UntypedInput
	}
	return spec.LooseInput
}

// withoutNulls gives nil for a null, and an object without its null members.
func withoutNulls(value json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(value, &fields) != nil {
		return value
	}
	if fields == nil {
		return nil
	}
	maps.DeleteFunc(fields, func(_ string, member json.RawMessage) bool { return isNull(member) })
	value, _ = json.Marshal(fields) // each part was parsed as JSON
	return value
}

// compiles is for an output schema, from which the client builds a validator as it lists.
func compiles(schema json.RawMessage) bool {
	if !legacySchema(schema) {
		return false
	}
	if !bytes.Contains(schema, []byte(`"$ref"`)) || bytes.Contains(schema, []byte(`"$id"`)) { // an $id moves the base of references
		return true
	}
	var root any // a schema is JSON of any shape
	_ = json.Unmarshal(schema, &root)
	return !hasDanglingRef(root, root)
}

// hasDanglingRef reports whether a schema refers to a part of root that is not there. It leaves
// out sample values, and definitions, which count only once they are used.
func hasDanglingRef(root, schema any) bool {
	if items, ok := schema.([]any); ok {
		return slices.ContainsFunc(items, func(item any) bool { return hasDanglingRef(root, item) })
	}
	keywords, _ := schema.(map[string]any)
	for keyword, value := range keywords {
		if !slices.Contains([]string{"$defs", "definitions", "default", "examples", "const", "enum"}, keyword) && hasDanglingRef(root, value) {
			return true
		}
	}
	reference, _ := keywords["$ref"].(string)
	path, isLocal := strings.CutPrefix(reference, "#/")
	if !isLocal || path == "" {
		return false
	}
	for step := range strings.SplitSeq(path, "/") {
		parent, isMap := root.(map[string]any)
		if !isMap {
			return false
		}
		step, _ = url.PathUnescape(step)
		if root = parent[pointerEscapes.Replace(step)]; root == nil {
			return true
		}
	}
	return false
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")
