package importer

const (
	perftestWrite   = "   RDMA_Write BW Test\n Dual-port : OFF\t\tDevice : mlx5_0\n"
	perftestColumns = " #bytes #iterations BW peak[MiB/sec] BW average[MiB/sec] MsgRate[Mpps]\n"
	perftestRowText = " 65536 5000 1100.00 1000.00 0.016000\n"
	// perftestDigest is that of the three lines above.
	perftestDigest = " put measure=bandwidth 2 65536 - - 1049 verbs transport"
)

// perftestSamples have what the file in testdata lacks. The numbers are made up.
var perftestSamples = []struct{ text, want string }{
	{text: perftestWrite + perftestColumns + perftestRowText, want: "1" + perftestDigest},
	{
		text: perftestWrite + " #bytes #iterations BW peak[Gb/sec] BW average[Gb/sec] MsgRate[Mpps] " +
			"BW Port1[Gb/sec] MsgRate Port1[Mpps] BW Port2[Gb/sec] MsgRate Port2[Mpps]\n" +
			" 65536 5000 0.00 400.00 0.762939 100.00 0.190735 300.00 0.572205\n",
		want: "1 put measure=bandwidth 2 65536 - - 50000 verbs transport",
	},
	{
		text: perftestWrite + "initializing CUDA\n" + perftestColumns + perftestRowText,
		want: "1 put measure=bandwidth memory=cuda 2 65536 - - 1049 verbs transport",
	},
	{
		text: "initializing CUDA\n" + perftestWrite + perftestColumns + perftestRowText,
		want: "1 put measure=bandwidth memory=cuda 2 65536 - - 1049 verbs transport",
	},
	{
		text: " Atomic CMP_AND_SWAP BW Test\n Connection type : XRC\n" + perftestColumns + " 8 9 2.00 1.00 0.131072\n",
		want: "1 compare-and-swap measure=bandwidth 2 8 - - 1.05 verbs transport, xrc",
	},
	{
		// The server and the client write to one log.
		text: perftestWrite + perftestWrite + perftestColumns + perftestColumns + perftestRowText + perftestRowText,
		want: "1" + perftestDigest + "; 2" + perftestDigest,
	},
	{
		text: perftestWrite + perftestColumns + perftestRowText +
			" RDMA_Write BW Test\n Dual-port : OFF Device : mlx5_1\n" + perftestColumns + perftestRowText,
		want: "1" + perftestDigest + ", mlx5_0; 1" + perftestDigest + ", mlx5_1",
	},
	{
		text: perftestWrite + perftestColumns + perftestRowText + "# Benchmarking Gather\n# #processes = 4\n" +
			imbTimes + "\n 8 10 1.00 3.00 2.00\n",
		want: "1" + perftestDigest + "; 1 gather 4 8 2.00 - -",
	},
	{
		text: perftestWrite + perftestColumns + perftestRowText + " 131072 5000 1100.00 10\n" +
			perftestColumns + perftestRowText + perftestWrite,
		want: "1" + perftestDigest + "; line 5 unread; line 6 unread; line 8 unread",
	},
}
