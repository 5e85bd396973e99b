// Command gkedrift finds and explores drift between GKE and the Terraform,
// OpenTofu or Pulumi state that declares it.
package main

import (
	"os"

	"github.com/gkedrift/gkedrift/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
