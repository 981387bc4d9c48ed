package protocol

// Placeholders say what becomes of `${NAME}`. With neither field set, it is text like any other.
type Placeholders struct {
	// Unknown makes an unknown value of each one that has no value or default.
	Unknown bool
	// Values hold no line breaks.
	Values map[string]string
}

// Any reports whether placeholders are read at all.
func (p Placeholders) Any() bool { return p.Unknown || len(p.Values) > 0 }
