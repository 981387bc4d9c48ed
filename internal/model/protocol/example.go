package protocol

// Example is a manifest that the page offers when the editor is empty.
type Example struct {
	File    string `json:"file"`
	Title   string `json:"title"`
	Summary string `json:"summary"`
	// Address is the view that shows it best.
	Address string `json:"address"`
	Text    string `json:"text"`
}
