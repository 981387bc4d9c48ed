package protocol

import "strings"

// Placeholders say what becomes of `${NAME}`. With neither field set, it is text like any other.
type Placeholders struct {
	// Unknown makes an unknown value of each one that has no value or default.
	Unknown bool
	// Values hold no line breaks.
	Values map[string]string
}

// Any reports whether placeholders are read at all.
func (p Placeholders) Any() bool { return p.Unknown || len(p.Values) > 0 }

// Set gives a variable its value, unless the pair isn't NAME=VALUE on one line.
func (p Placeholders) Set(pair string) (isPair bool) {
	name, value, found := strings.Cut(pair, "=")
	if isPair = found && name != "" && !strings.ContainsAny(value, "\r\n"); isPair {
		p.Values[name] = value
	}
	return isPair
}
