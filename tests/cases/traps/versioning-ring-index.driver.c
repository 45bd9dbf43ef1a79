#include "versioning-sweep.h"
