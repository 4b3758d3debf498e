// Package abi describes the three binary interfaces that MPI libraries have, and tells which one a library has.
// It needs no cgo. Its test holds each table against a real mpi.h.
package abi

// A Name identifies an ABI.
type Name string

// The ABIs.
const (
	MPICH    Name = "mpich"    // MPICH, Intel MPI, MVAPICH, Cray MPICH
	OpenMPI  Name = "openmpi"  // Open MPI and its vendors' builds
	Standard Name = "standard" // the MPI-5 standard ABI
)

// PointerHandles reports whether handles are pointers. Otherwise they are ints.
func (n Name) PointerHandles() bool { return n != MPICH }

// A Constant is one of mpi.h's names in each ABI. Open MPI's handles are the addresses of symbols.
type Constant struct {
	MPICH, Standard uintptr
	OpenMPI         string
}

// Constants holds every constant that commbench uses. An empty OpenMPI symbol means a null pointer.
var Constants = map[string]Constant{
	"MPI_COMM_WORLD":       {0x44000000, 0x101, "ompi_mpi_comm_world"},
	"MPI_BYTE":             {0x4c00010d, 0x247, "ompi_mpi_byte"},
	"MPI_INT32_T":          {0x4c000439, 0x250, "ompi_mpi_int32_t"},
	"MPI_INT64_T":          {0x4c00083a, 0x258, "ompi_mpi_int64_t"},
	"MPI_FLOAT":            {0x4c00040a, 0x210, "ompi_mpi_float"},
	"MPI_DOUBLE":           {0x4c00080b, 0x214, "ompi_mpi_double"},
	"MPI_SUM":              {0x58000003, 0x21, "ompi_mpi_op_sum"},
	"MPI_MIN":              {0x58000002, 0x22, "ompi_mpi_op_min"},
	"MPI_MAX":              {0x58000001, 0x23, "ompi_mpi_op_max"},
	"MPI_PROD":             {0x58000004, 0x24, "ompi_mpi_op_prod"},
	"MPI_NO_OP":            {0x5800000e, 0x3d, "ompi_mpi_op_no_op"},
	"MPI_INFO_NULL":        {0x1c000000, 0x130, "ompi_mpi_info_null"},
	"MPI_ERRORS_RETURN":    {0x54000001, 0x143, "ompi_mpi_errors_return"},
	"MPI_ERRORS_ARE_FATAL": {0x54000000, 0x141, "ompi_mpi_errors_are_fatal"},
	"MPI_STATUS_IGNORE":    {1, 0, ""},
	"MPI_STATUSES_IGNORE":  {1, 0, ""},
}

// Numbers holds the constants that are plain numbers in every ABI.
var Numbers = map[string]map[Name]int{
	"MPI_IN_PLACE":        {MPICH: -1, OpenMPI: 1, Standard: 1},
	"MPI_PROC_NULL":       {MPICH: -1, OpenMPI: -2, Standard: -3},
	"MPI_ROOT":            {MPICH: -3, OpenMPI: -4, Standard: -4},
	"MPI_LOCK_SHARED":     {MPICH: 235, OpenMPI: 2, Standard: 302},
	"MPI_THREAD_MULTIPLE": {MPICH: 3, OpenMPI: 3, Standard: 4096},
	"MPI_CART":            {MPICH: 2, OpenMPI: 1, Standard: 211},
	"MPI_GRAPH":           {MPICH: 1, OpenMPI: 2, Standard: 212},
}
