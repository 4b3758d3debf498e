package words

// Pick returns the first value if the condition holds, and otherwise the second.
func Pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
