package report

import "commbench/results"

// An OSUCurve is a curve as OSU's counterpart would print it.
type OSUCurve struct {
	Title, Name string
	// Accelerator is "CUDA" or the like where the buffers are a device's.
	Accelerator string
	// Caption says what the title does not, so that commbench can read the table back.
	Caption results.Caption
	// Preface has the comments that stand before the title, and Details those that stand after it.
	Preface, Details []string
	// Columns are empty for the start-up time, whose one row has the least, the most and the mean milliseconds.
	Columns []string
	Rows    []OSURow
}

// An OSURow is one size of an OSUCurve. A barrier has no size.
type OSURow struct {
	Bytes   *int64
	Figures []float64
	// Validation is Pass or Fail, or empty where no data was checked.
	Validation string
}
