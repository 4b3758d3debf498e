package report

// A Limit is one line of a contract.
type Limit struct {
	// Key is its name in a spec.
	Key      string  `json:"key"`
	Required float64 `json:"required"`
	// Measured is nil if the run has no such figure.
	Measured *float64 `json:"measured"`
	Unit     string   `json:"unit"`
	Verdict  Verdict  `json:"verdict"`
}
