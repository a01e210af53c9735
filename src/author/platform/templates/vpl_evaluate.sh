#!/bin/bash
# Written by `bareme export vpl`. VPL runs it, deletes the execution files, then runs vpl_execution.
set -e

# A submitted file must not pass for one of ours.
rm -rf .bareme vpl_execution
mkdir .bareme
tar -xzmf bareme.bin -C .bareme
rm bareme.bin
cp vpl_environment.sh .bareme/
cp .bareme/evaluate vpl_execution
chmod +x vpl_execution
