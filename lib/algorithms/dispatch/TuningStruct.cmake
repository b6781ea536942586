# Writes the struct for one family of tunings: TABLE, which is kernels/tuning/some_name.json,
# becomes `struct SomeNameTuning` in the header OUTPUT, with an int for each name in the first row.
# So a name that is misspelt in a plan, or anywhere in the table, stops the build.
cmake_minimum_required(VERSION 3.25)

# The names of the tunings in the JSON object at the given path.
function(names_in result json)
  string(JSON object GET "${json}" ${ARGN})
  string(REGEX MATCHALL "\"[^\"]+\" :" names "${object}")
  list(TRANSFORM names REPLACE "[\" :]" "")
  list(REMOVE_ITEM names target bytes)
  set(${result} ${names} PARENT_SCOPE)
endfunction()

function(struct_name result family)
  string(REGEX MATCHALL "[^_]+" words "${family}")
  foreach(word IN LISTS words)
    string(REGEX MATCH "^(.)(.*)$" _ "${word}")
    string(TOUPPER "${CMAKE_MATCH_1}" initial)
    string(APPEND camel_case "${initial}${CMAKE_MATCH_2}")
  endforeach()
  set(${result} ${camel_case}Tuning PARENT_SCOPE)
endfunction()

file(READ "${TABLE}" table)
cmake_path(GET TABLE STEM family)
struct_name(struct ${family})
names_in(names "${table}" rows 0)
names_in(unknown "${table}")
list(REMOVE_ITEM unknown ${names} rows candidates extends former_name)
if(unknown)
  message(FATAL_ERROR "${TABLE}: the first row has no tuning named ${unknown}")
endif()

# A row for a misspelt target would never apply.
file(READ "${CMAKE_CURRENT_LIST_DIR}/../../target/architectures.cpp" architectures)
string(REGEX MATCHALL "\"target\" *: *\"[^\"]*\"" targets "${table}")
list(TRANSFORM targets REPLACE "^[^:]*: *" "")
list(FILTER targets EXCLUDE REGEX "^\"(any|amd|nvidia|cpu)\"$")
foreach(target IN LISTS targets)
  string(FIND "${architectures}" "{${target}," row)
  if(row EQUAL -1)
    message(FATAL_ERROR "${TABLE}: lib/target/architectures.cpp has no row for ${target}")
  endif()
endforeach()

set(fields ${names})
string(JSON base ERROR_VARIABLE has_no_base GET "${table}" extends)
if(NOT has_no_base)
  cmake_path(REPLACE_FILENAME TABLE ${base}.json OUTPUT_VARIABLE base_path)
  file(READ "${base_path}" base_table)
  names_in(inherited "${base_table}" rows 0)
  list(REMOVE_ITEM fields ${inherited})
  list(REMOVE_ITEM inherited ${names})
  if(inherited)
    message(FATAL_ERROR "${TABLE}: the first row lacks ${inherited}, which ${base} has")
  endif()
  struct_name(base_struct ${base})
  set(include "#include \"tuning/${base}.hpp\"\n")
  set(inheritance " : ${base_struct}")
endif()

list(TRANSFORM fields REPLACE ".+" "  int \\0@\n")
list(TRANSFORM names REPLACE ".+" "    \\0 = value_of(\"\\0\")@\n")
string(JOIN "" members ${fields} "\n  template <class Lookup>\n  void read(const Lookup& value_of) {\n"
       ${names} "  }\n")
string(REPLACE "@" ";" members "${members}")
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "// Generated from kernels/tuning/${family}.json.
#pragma once
${include}
namespace hipjit {

struct ${struct}${inheritance} {
  static constexpr const char* family = \"${family}\";

${members}};

}  // namespace hipjit
")
