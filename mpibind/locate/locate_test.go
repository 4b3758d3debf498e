package locate

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"commbench/mpibind/abi"
	"commbench/mpibind/locate/locatetest"
)

// hideRealInstalls leaves a search nothing to find but what the test adds. It leaves PATH alone.
func hideRealInstalls(t *testing.T) {
	for _, name := range append([]string{"LD_LIBRARY_PATH", "FI_PROVIDER_PATH"}, prefixVariables...) {
		t.Setenv(name, "")
	}
	before := systemPrefixes
	systemPrefixes = nil
	t.Cleanup(func() { systemPrefixes = before })
}

func putOnPath(t *testing.T, installs ...locatetest.Install) {
	var folders []string
	for _, install := range installs {
		folders = append(folders, filepath.Dir(install.Launcher))
	}
	t.Setenv("PATH", strings.Join(folders, ":"))
}

func TestFindTakesTheLibraryThatIsMeant(t *testing.T) {
	hideRealInstalls(t)
	mvapich := locatetest.New(t, abi.FamilyMVAPICH)
	mpich := locatetest.New(t, abi.FamilyMPICH)
	openMPI := locatetest.New(t, abi.FamilyOpenMPI)
	intel := locatetest.New(t, abi.FamilyIntel)
	putOnPath(t, mvapich, mpich, openMPI, intel)
	for _, c := range []struct {
		mpi  string
		kind LauncherKind
		want locatetest.Install
	}{
		{"", Other, mvapich},
		{"", OpenRTE, openMPI},
		{"mpich", Srun, mpich},
		{"mpich", OpenRTE, mpich},
		{"MVAPICH", Other, mvapich},
		{"Open MPI", Other, openMPI},
		{"IntelMPI", Other, intel},
		{"Intel MPI", Other, intel},
		{"impi", Other, intel},
		{openMPI.Prefix, Hydra, openMPI},
		{filepath.Dir(mpich.Library), Other, mpich},
		{intel.Library, Other, intel},
	} {
		got, err := Find(c.mpi, c.kind)
		if err != nil || got.Library != c.want.Library || got.Launcher != c.want.Launcher {
			t.Errorf("%q under %s: %+v, %v", c.mpi, c.kind, got, err)
		}
	}
	if got, _ := ForLauncher("", intel.Launcher, Hydra); got.Library != intel.Library {
		t.Errorf("beside its launcher: %+v", got)
	}
	if got, _ := ForLauncher("mpich", intel.Launcher, Hydra); got.Library != mpich.Library {
		t.Errorf("the user's choice should win: %+v", got)
	}
}

func TestAllListsEachLibraryOnceInOrder(t *testing.T) {
	hideRealInstalls(t)
	var installs []locatetest.Install
	for range 4 {
		installs = append(installs, locatetest.New(t, abi.FamilyMPICH))
	}
	putOnPath(t, installs[0])
	t.Setenv("MPI_HOME", installs[1].Prefix)
	t.Setenv("LD_LIBRARY_PATH", installs[0].Prefix+"/lib:"+installs[2].Prefix+"/lib")
	systemPrefixes = []string{installs[3].Prefix}
	var origins []string
	for _, install := range All() {
		origins = append(origins, install.Origin)
	}
	if !slices.Equal(origins, []string{"PATH", "MPI_HOME", "LD_LIBRARY_PATH", inSystem}) {
		t.Error(origins)
	}
}

func TestFindSaysWhatIsWrong(t *testing.T) {
	hideRealInstalls(t)
	putOnPath(t)
	script := locatetest.Script(t, filepath.Join(t.TempDir(), "libmpi.so"), "")
	for mpi, want := range map[string]string{
		"":                   "no MPI library was found",
		"openmpi":            "no openmpi library was found",
		"/no/such":           "no such prefix",
		script:               "is not a shared library",
		filepath.Dir(script): "no shared MPI library",
	} {
		_, err := Find(mpi, Other)
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrBadChoice) != (mpi == "/no/such") {
			t.Errorf("%q: %v", mpi, err)
		}
	}
}

func TestALibraryGetsTheVariablesThatItNeeds(t *testing.T) {
	plain := locatetest.New(t, abi.FamilyMPICH).Library
	withPath := locatetest.Compile(t, filepath.Join(t.TempDir(), "libmpi.so"), "", "-shared", "-Wl,-rpath,/opt")
	env := environment{"LD_LIBRARY_PATH=/mine"}
	want := []string{"LD_LIBRARY_PATH=" + filepath.Dir(plain) + ":/mine"}
	if got := env.variablesFor(plain, abi.FamilyMPICH); !slices.Equal(got, want) {
		t.Error(got)
	}
	if got := env.variablesFor(withPath, abi.FamilyMPICH); got != nil {
		t.Error(got)
	}
	want = []string{
		"I_MPI_ROOT=/i",
		"FI_PROVIDER_PATH=/i/lib/release:/i/opt/mpi/libfabric/lib/prov:/i/libfabric/lib/prov",
		"LD_LIBRARY_PATH=/i/lib/release:/i/opt/mpi/libfabric/lib:/i/libfabric/lib",
	}
	if got := (environment{}).variablesFor("/i/lib/release/libmpi.so", abi.FamilyIntel); !slices.Equal(got, want) {
		t.Error(got)
	}
}

func TestAModuleBringsItsLibraryAndItsVariables(t *testing.T) {
	hideRealInstalls(t)
	mpich := locatetest.New(t, abi.FamilyMPICH)
	// bash imports a function from a variable of this form.
	t.Setenv("BASH_FUNC_module%%", `() { case $2 in
		mpi) export MPI_HOME=`+mpich.Prefix+` UCX_TLS=tcp;;
		editor) export EDITOR=ed;;
		*) echo unknown >&2; false;;
	esac; }`)
	got, err := Find("module:mpi", Other)
	if err != nil || got.Library != mpich.Library || got.Origin != "module mpi" {
		t.Fatal(got, err)
	}
	if !slices.Contains(got.Env, "UCX_TLS=tcp") || slices.Contains(got.Env, "PATH="+os.Getenv("PATH")) {
		t.Error(got.Env)
	}
	for module, want := range map[string]string{"editor": "brings no MPI library", "none": "module none: unknown"} {
		if _, err := Find("module:"+module, Other); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", module, err)
		}
	}
}

func TestALaunchersKindShowsThroughLinksAndScripts(t *testing.T) {
	for _, c := range []struct {
		name, content string
		want          LauncherKind
	}{
		{"mpiexec.hydra", "", Hydra},
		{"prterun", "", OpenRTE},
		{"srun", "OMPI_", Srun},
		{"wrapper", `exec mpiexec.hydra "$@"`, Hydra},
		{"wrapper", `exec mpiexec.openmpi "$@"`, OpenRTE},
		{"aprun", "", Aprun},
		{"mpiexec.cray", "PALS_NRANKS OMPI_", PALS},
		{"jsrun", "", Other},
	} {
		folder := t.TempDir()
		link := filepath.Join(folder, "mpiexec")
		if err := os.Symlink(locatetest.Script(t, filepath.Join(folder, c.name), c.content), link); err != nil {
			t.Fatal(err)
		}
		if got := KindOf(link); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestALibraryIsNotGivenAnotherFamilysLauncher(t *testing.T) {
	path := filepath.Dir(locatetest.Script(t, filepath.Join(t.TempDir(), "orterun"), ""))
	locatetest.Script(t, filepath.Join(path, "srun"), "")
	const library = "/no/such/prefix/lib/libmpi.so"
	if got := launcherFor(Install{Library: library, Family: abi.FamilyMPICH}, path); got != "" {
		t.Error(got)
	}
	if got := launcherFor(Install{Library: library, Family: abi.FamilyOpenMPI}, path); got != path+"/orterun" {
		t.Error(got)
	}
}

func TestLaunchersAndDaemonsAreKnownByName(t *testing.T) {
	if !IsLauncher("/opt/bin/mpirun.site") || !IsLauncher("srun") || IsLauncher("./app") {
		t.Error("a launcher was mistaken")
	}
	if !IsDaemon("/usr/bin/hydra_pmi_proxy") || !IsDaemon("slurmstepd") || IsDaemon("bash") || IsDaemon("") {
		t.Error("a daemon was mistaken")
	}
}

func TestCraysLibraryGetsPALSAndNeverHydra(t *testing.T) {
	hideRealInstalls(t)
	hydra := filepath.Dir(locatetest.New(t, abi.FamilyMPICH).Launcher)
	pals := locatetest.Script(t, filepath.Join(t.TempDir(), "pals/1.8/bin/mpiexec"), "")
	prefix := t.TempDir()
	const name = "libmpi_gnu_123.so.12"
	library := locatetest.Compile(t, filepath.Join(prefix, "lib", name), "int MPI_Init, MPIR_Dup_fn;",
		"-shared", "-Wl,-soname,"+name)
	program := locatetest.Compile(t, filepath.Join(prefix, "app"), "int main(void) { return 0; }",
		"-Wl,--no-as-needed,-rpath,"+prefix+"/lib,"+library)
	if linked := LinkedLibraries(t.Context(), program); !slices.Equal(linked, []string{library}) {
		t.Errorf("the program is linked with %v", linked)
	}

	t.Setenv("CRAY_MPICH_DIR", prefix)
	for path, launcher := range map[string]string{hydra: "", hydra + ":" + filepath.Dir(pals): pals} {
		t.Setenv("PATH", path)
		got, err := Find("cray-mpich", Other)
		if err != nil || got.Library != library || got.Launcher != launcher || got.PMIs[0] != CrayPMI {
			t.Errorf("on %s: %+v, %v", path, got, err)
		}
	}
}

func TestPMIxDoesNotMeanOpenMPI(t *testing.T) {
	hideRealInstalls(t)
	plain := locatetest.New(t, abi.FamilyMPICH)
	openMPI := locatetest.New(t, abi.FamilyOpenMPI)
	forPMIx := locatetest.New(t, abi.FamilyMPICH)
	pmix := locatetest.Compile(t, forPMIx.Prefix+"/lib/libpmix.so.2", "", "-shared", "-Wl,-soname,libpmix.so.2")
	locatetest.Compile(t, forPMIx.Library, "int MPI_Init, MPIR_Dup_fn;", "-shared", "-Wl,--no-as-needed,"+pmix)

	putOnPath(t, plain, forPMIx, openMPI)
	if got, _ := Find("", AnyPMIx); got.Library != forPMIx.Library || !OpenRTE.Starts(got) {
		t.Errorf("the first library that speaks PMIx should win: %+v", got)
	}
	if err := os.Remove(forPMIx.Launcher); err != nil {
		t.Fatal(err)
	}
	if got, _ := Find(forPMIx.Prefix, Other); got.Launcher != "" {
		t.Errorf("it was given another library's Hydra: %+v", got)
	}
}

func TestALibrarysInterfacesFollowItsBuildAndItsVariables(t *testing.T) {
	openMPI := locatetest.New(t, abi.FamilyOpenMPI)
	locatetest.Script(t, openMPI.Prefix+"/lib/openmpi/mca_pmix_s2.so", "")
	if got := (environment{}).pmisOf(openMPI.Library, abi.FamilyOpenMPI); !slices.Equal(got, []PMI{PMIx, PMI2}) {
		t.Error(got)
	}
	for library, want := range map[string]PMI{"": PMI2, "/pmix/libpmi2.so": PMI2, "/lib/libpmix.so.2": PMIx} {
		env := environment{"I_MPI_PMI_LIBRARY=" + library}
		if got := env.pmisOf("/no/such", abi.FamilyIntel); !slices.Equal(got, []PMI{want}) {
			t.Errorf("%q: %v", library, got)
		}
	}
}
