# shellcheck shell=bash
# Run scripts source this file. ascemu needs no settings.
