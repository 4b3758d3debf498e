package survey

// sameLevelShare divides two readings of one speed from a stream that was slowed by something else, such as a cable
// that it shared.
const sameLevelShare = 0.85

// A Level pools a host's bandwidths in one direction over its partners.
type Level struct {
	// Best and Second are the two highest, with different partners.
	Best, Second float64
	Partners     int
}

// Sure returns the bandwidth that a second partner bears out, since one reading may be high by chance.
// If no partner came near the best, only the best shows what the host can do.
func (l Level) Sure() float64 {
	if l.Second < sameLevelShare*l.Best {
		return l.Best
	}
	return l.Second
}

func (l *Level) add(mbPerS float64) {
	l.Second = max(l.Second, min(l.Best, mbPerS))
	l.Best = max(l.Best, mbPerS)
	l.Partners++
}

// Levels returns each host's level as a sender, and then as a receiver.
func (s *Survey) Levels() [][2]Level {
	levels := make([][2]Level, len(s.Hosts))
	for src := range s.Hosts {
		for dst, mbPerS := range s.Bandwidths.Row(src) {
			levels[src][0].add(float64(mbPerS))
			levels[dst][1].add(float64(mbPerS))
		}
	}
	return levels
}
