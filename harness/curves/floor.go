package curves

import (
	"slices"

	"commbench/kernels/catalog"
	"commbench/results"
)

// An Overhead holds a curve over MPI against the floor of the same ranks.
type Overhead struct {
	MPI, Floor *Curve
	// Sizes are those that both have, in rising order. There is at least one.
	Sizes []OverheadAt
}

// An OverheadAt is one size, over MPI and without it.
type OverheadAt struct{ MPI, Floor *Size }

// AddedUs is the time that the library adds. It is negative where the library is the faster.
func (o OverheadAt) AddedUs() float64 { return o.MPI.Median - o.Floor.Median }

// Ratio is how many times as long the library takes.
func (o OverheadAt) Ratio() float64 { return o.MPI.Median / o.Floor.Median }

// IsClear reports whether the two medians are known to differ.
func (o OverheadAt) IsClear() bool { return o.MPI.Low > o.Floor.High || o.MPI.High < o.Floor.Low }

// A Limit says what decides the time of a message.
type Limit int

// The limits.
const (
	// NeitherAlone means that both have a large share, or that the intervals are too wide to say.
	NeitherAlone Limit = iota
	ThePath
	TheLibrary
)

// Limit judges by the ends of the intervals that speak against each answer.
func (o OverheadAt) Limit() Limit {
	switch {
	case o.MPI.High <= nearFloor*o.Floor.Low && o.Floor.High <= nearFloor*o.MPI.Low:
		return ThePath
	case o.MPI.Low >= farAboveFloor*o.Floor.High:
		return TheLibrary
	}
	return NeitherAlone
}

// IsLikeForLike reports whether the floor took the same way as the library. Raw TCP is no floor for RDMA.
func (o Overhead) IsLikeForLike() bool {
	return slices.Equal(o.MPI.Carrier().Ports, o.Floor.Carrier().Ports)
}

// Overheads holds each curve over MPI against its floor, if that was measured.
// Within a host the floor is memcpy, unless the library itself used the network there.
func Overheads(measured []*Curve) (found []Overhead) {
	isFloor := func(c *Curve) bool { return c.Declared.Floor != "" }
	floors := slices.DeleteFunc(slices.Clone(measured), func(c *Curve) bool { return !isFloor(c) })
	if len(floors) == 0 {
		return nil
	}
	for _, c := range slices.DeleteFunc(slices.Clone(measured), isFloor) {
		wanted := catalog.RawTCP
		if c.Locality == results.IntraNode && c.Carrier().Ports == nil {
			wanted = catalog.Memcpy
		}
		i := slices.IndexFunc(floors, func(floor *Curve) bool {
			return floor.Declared.Floor == wanted && floor.Kernel == c.Kernel && slices.Equal(floor.Team, c.Team)
		})
		if i < 0 {
			continue
		}
		if overhead := overheadOver(floors[i], c); overhead.Sizes != nil {
			found = append(found, overhead)
		}
	}
	return found
}

func overheadOver(floor, c *Curve) Overhead {
	overhead := Overhead{MPI: c, Floor: floor}
	for _, size := range c.Sizes {
		if other := floor.At(size.Bytes); other != nil {
			overhead.Sizes = append(overhead.Sizes, OverheadAt{MPI: size, Floor: other})
		}
	}
	return overhead
}
