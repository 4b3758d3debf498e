package report

// A Metric is one figure for a monitoring system. Those that share a name have the same help and label names.
type Metric struct {
	// Name lacks the product's prefix, and ends in its base unit, such as seconds or bytes_per_second.
	Name, Help string
	Labels     []Fact
	Value      float64
}

// OneIf is the value of a metric that says yes or no.
func OneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
