package pattern

import (
	"encoding/binary"
	"math"
)

// A Type is the type of a message's elements.
type Type struct {
	// Constant is its name in mpi.h.
	Name, Constant string
	Size           int
	// encode appends a small integer as an element of this type.
	encode func([]byte, int64) []byte
}

var (
	byteType = Type{Name: "byte", Constant: "MPI_BYTE", Size: 1}
	// ReducibleTypes lists the types that a reduction takes.
	ReducibleTypes = []Type{
		{Name: "int32", Constant: "MPI_INT32_T", Size: 4, encode: appendInt32},
		{Name: "int64", Constant: "MPI_INT64_T", Size: 8, encode: appendInt64},
		{Name: "float", Constant: "MPI_FLOAT", Size: 4, encode: appendFloat},
		{Name: "double", Constant: "MPI_DOUBLE", Size: 8, encode: appendDouble},
	}
	// Types lists them all.
	Types = append([]Type{byteType}, ReducibleTypes...)
)

func appendInt32(data []byte, value int64) []byte {
	return binary.NativeEndian.AppendUint32(data, uint32(value))
}

func appendInt64(data []byte, value int64) []byte {
	return binary.NativeEndian.AppendUint64(data, uint64(value))
}

func appendFloat(data []byte, value int64) []byte {
	return binary.NativeEndian.AppendUint32(data, math.Float32bits(float32(value)))
}

func appendDouble(data []byte, value int64) []byte {
	return binary.NativeEndian.AppendUint64(data, math.Float64bits(float64(value)))
}

// FindType returns the type of that name. A variant that names none moves bytes.
func FindType(name string) Type {
	for _, t := range Types {
		if t.Name == name {
			return t
		}
	}
	return byteType
}

// An Op is the operation of a reduction.
type Op struct {
	// Constant is its name in mpi.h.
	Name, Constant string
	combine        func(a, b int64) int64
	// multiplies says that most operands must be 1 or -1 for the result to stay exact.
	multiplies bool
}

// Ops lists the operations.
var Ops = []Op{
	{Name: "sum", Constant: "MPI_SUM", combine: func(a, b int64) int64 { return a + b }},
	{Name: "min", Constant: "MPI_MIN", combine: func(a, b int64) int64 { return min(a, b) }},
	{Name: "max", Constant: "MPI_MAX", combine: func(a, b int64) int64 { return max(a, b) }},
	{Name: "prod", Constant: "MPI_PROD", combine: func(a, b int64) int64 { return a * b }, multiplies: true},
}

// FindOp returns the operation of that name, or nil.
func FindOp(name string) *Op {
	for i := range Ops {
		if Ops[i].Name == name {
			return &Ops[i]
		}
	}
	return nil
}
