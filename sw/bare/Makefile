# Builds each NAME.c of the working directory as NAME.elf. From another: make -f path/to/Makefile
SUPPORT := $(dir $(lastword $(MAKEFILE_LIST)))
RISCV_CC ?= riscv64-unknown-elf-gcc
CFLAGS ?= -O2 -Wall -Wextra
# The older specification counts the CSR instructions as part of RV32I.
TARGET := -misa-spec=2.2 -march=rv32im -mabi=ilp32 -ffreestanding -nostdlib

all: $(patsubst %.c,%.elf,$(wildcard *.c))

%.elf: %.c $(SUPPORT)start.S $(SUPPORT)ocube.h $(SUPPORT)ocube.ld
	$(RISCV_CC) $(TARGET) $(CFLAGS) -I$(SUPPORT) -T $(SUPPORT)ocube.ld $(SUPPORT)start.S $< -lgcc -o $@

.PHONY: all
