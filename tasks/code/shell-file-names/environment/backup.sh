#!/bin/bash
# Usage: backup.sh FROM TO
# Copies each regular file directly in FROM whose name ends in .txt to TO/NAME.bak, where NAME is its whole
# name. Creates TO if needed. Prints "copied N" and exits with 0, also when N is 0.
mkdir $2
count=0
ls $1/*.txt | while read file; do
  cp $file $2/$(basename $file).bak
  count=$((count + 1))
done
echo "copied $count"
