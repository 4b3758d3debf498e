package report

// An OSUCurve is a curve as OSU's counterpart would print it.
type OSUCurve struct {
	Title, Name, Datatype string
	Columns               []string
	Rows                  []OSURow
}

// An OSURow is one size of an OSUCurve. A barrier has no size.
type OSURow struct {
	Bytes   *int64
	Figures []float64
	// Validation is Pass or Fail, or empty where no data was checked.
	Validation string
}
