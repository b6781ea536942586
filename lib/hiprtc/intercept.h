/* How the library that `hipjit run` preloads tells it of each hipRTC that an application asks for:
 * it appends the library's name and a line feed to a file in that command's memory. */
#pragma once

#define HIPJIT_LOADS_VARIABLE "HIPJIT_LOADS"
#define HIPJIT_LOADS_LABEL "hipjit-loads"
