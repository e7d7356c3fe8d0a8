package pyjinja

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/ardanlabs/jinja"
	"github.com/go-json-experiment/json/jsontext"
)

// This file writes values as Python does, and reads them from JSON.

// Marker is a character that tojson and the text of a list never escape, so that a caller can find it in the result.
// It is one of those that Unicode keeps for a program's own use.
const Marker = '\uFDD0'

// str is Python's str.
func str(v Value) string {
	switch {
	case v.IsString():
		return v.AsString()
	case v.IsUndefined():
		return ""
	}
	return repr(v)
}

// repr is Python's repr.
func repr(v Value) string {
	var items []string
	switch {
	case v.IsString():
		return quote(v.AsString())
	case v.IsFloat():
		return formatFloat(v.AsFloat())
	case v.IsList():
		for _, item := range v.AsList().Items {
			items = append(items, repr(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case v.IsDict():
		for _, key := range v.AsDict().Keys {
			items = append(items, quote(key)+": "+repr(v.AsDict().Data[key]))
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	return v.String()
}

func quote(text string) string {
	mark := '\''
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		mark = '"'
	}
	var quoted strings.Builder
	quoted.WriteRune(mark)
	for _, r := range text {
		switch {
		case r == mark:
			quoted.WriteString(`\` + string(r))
		case r != '\\' && unicode.IsPrint(r) || r == Marker:
			quoted.WriteRune(r)
		case r <= unicode.MaxLatin1 && !strings.ContainsRune("\\\t\n\r", r):
			fmt.Fprintf(&quoted, `\x%02x`, r)
		default:
			quoted.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	quoted.WriteRune(mark)
	return quoted.String()
}

func formatFloat(f float64) string {
	if size := math.Abs(f); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

// jsonWriter is Python's json.dumps.
type jsonWriter struct {
	strings.Builder
	isASCII, sortsKeys bool
	// indent is nil if all goes on one line.
	indent                      *string
	itemSeparator, keySeparator string
}

func toJSON(args []Value, keywords map[string]Value) (Value, error) {
	w := jsonWriter{
		isASCII:       argument(args, 1, keywords, "ensure_ascii").IsTruthy(),
		sortsKeys:     argument(args, 4, keywords, "sort_keys").IsTruthy(),
		itemSeparator: ", ",
		keySeparator:  ": ",
	}
	if indent := argument(args, 2, keywords, "indent"); !indent.IsNone() {
		w.itemSeparator = ","
		w.indent = new(str(indent))
		if indent.IsInt() {
			w.indent = new(strings.Repeat(" ", int(indent.AsInt())))
		}
	}
	if separators := argument(args, 3, keywords, "separators"); !separators.IsNone() {
		w.itemSeparator = separators.AsList().Get(0).AsString()
		w.keySeparator = separators.AsList().Get(1).AsString()
	}
	if args[0].IsUndefined() {
		return jinja.None(), errors.New("tojson was given a value that is not defined")
	}
	w.writeValue(args[0], 0)
	return jinja.NewString(w.String()), nil
}

func (w *jsonWriter) writeValue(v Value, depth int) {
	switch {
	case v.IsString():
		w.writeText(v.AsString())
	case v.IsNumber():
		w.WriteString(repr(v))
	case v.IsBool():
		w.WriteString(strconv.FormatBool(v.AsBool()))
	case v.IsList():
		items := v.AsList().Items
		w.writeItems("[", "]", len(items), depth, func(i int) { w.writeValue(items[i], depth+1) })
	case v.IsDict():
		keys := v.AsDict().Keys
		if w.sortsKeys {
			keys = slices.Sorted(slices.Values(keys))
		}
		w.writeItems("{", "}", len(keys), depth, func(i int) {
			w.writeText(keys[i])
			w.WriteString(w.keySeparator)
			w.writeValue(v.AsDict().Data[keys[i]], depth+1)
		})
	default:
		w.WriteString("null")
	}
}

func (w *jsonWriter) writeItems(opening, closing string, count, depth int, writeItem func(i int)) {
	w.WriteString(opening)
	for i := range count {
		if i > 0 {
			w.WriteString(w.itemSeparator)
		}
		w.breakLine(depth + 1)
		writeItem(i)
	}
	if count > 0 {
		w.breakLine(depth)
	}
	w.WriteString(closing)
}

func (w *jsonWriter) breakLine(depth int) {
	if w.indent != nil {
		w.WriteString("\n" + strings.Repeat(*w.indent, depth))
	}
}

func (w *jsonWriter) writeText(text string) {
	quoted, _ := jsontext.AppendQuote(nil, text) // it escapes what Python does, and mends bad UTF-8
	if !w.isASCII {
		w.Write(quoted)
		return
	}
	for _, r := range string(quoted) {
		if r < unicode.MaxASCII || r == Marker {
			w.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&w.Builder, `\u%04x`, unit)
		}
	}
}

// FromJSON is Python's json.loads: an object keeps the order of its keys, and 1.0 stays a float. Each key and string
// passes through convert.
func FromJSON(text []byte, convert func(string) string) (Value, error) {
	allowDuplicates := jsontext.AllowDuplicateNames(true)
	if !jsontext.Value(text).IsValid(allowDuplicates) {
		return jinja.None(), errors.New("the text is not JSON")
	}
	return readValue(jsontext.NewDecoder(bytes.NewBuffer(text), allowDuplicates), convert), nil
}

// readValue takes JSON that is known to be valid.
func readValue(in *jsontext.Decoder, convert func(string) string) Value {
	token, _ := in.ReadToken()
	switch token.Kind() {
	case '"':
		return jinja.NewString(convert(token.String()))
	case 't', 'f':
		return jinja.NewBool(token.Bool())
	case '0':
		if whole, err := strconv.ParseInt(token.String(), 10, 64); err == nil {
			return jinja.NewInt(whole)
		}
		number, _ := strconv.ParseFloat(token.String(), 64)
		return jinja.NewFloat(number)
	case '[':
		var items []Value
		for in.PeekKind() != ']' {
			items = append(items, readValue(in, convert))
		}
		_, _ = in.ReadToken()
		return jinja.NewList(items)
	case '{':
		object := jinja.NewDict()
		for in.PeekKind() != '}' {
			key := readValue(in, convert)
			object.AsDict().Set(key.AsString(), readValue(in, convert))
		}
		_, _ = in.ReadToken()
		return object
	}
	return jinja.None()
}
