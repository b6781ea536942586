// The prelude holds all of this header.
#pragma once
