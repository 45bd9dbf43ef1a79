//! The kinds of value that an option can hold.

/// How statistics are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stats {
    /// They are not gathered.
    #[default]
    Off,
    /// As a table for people.
    Text,
    /// As one line of JSON.
    Json,
}

/// One mention of an option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    /// `name`
    On,
    /// `no-name`
    Off,
    /// `name=text`
    Text(String),
}

pub(crate) trait Value {
    /// Takes the setting, or returns `None` if it does not fit.
    fn set(&mut self, setting: &Setting) -> Option<()>;
    /// The setting that gives this value.
    fn get(&self) -> Setting;
    /// How a user changes the option `name` from this value.
    fn usage(&self, name: &str) -> String;
}

impl Value for bool {
    fn set(&mut self, setting: &Setting) -> Option<()> {
        *self = match setting {
            Setting::On => true,
            Setting::Off => false,
            Setting::Text(_) => return None,
        };
        Some(())
    }

    fn get(&self) -> Setting {
        if *self { Setting::On } else { Setting::Off }
    }

    fn usage(&self, name: &str) -> String {
        if *self { format!("[no-]{name}") } else { name.to_owned() }
    }
}

impl Value for Stats {
    fn set(&mut self, setting: &Setting) -> Option<()> {
        *self = match setting {
            Setting::Off => Stats::Off,
            Setting::On => Stats::Text,
            Setting::Text(text) if text == "text" => Stats::Text,
            Setting::Text(text) if text == "json" => Stats::Json,
            Setting::Text(_) => return None,
        };
        Some(())
    }

    fn get(&self) -> Setting {
        match self {
            Stats::Off => Setting::Off,
            Stats::Text => Setting::On,
            Stats::Json => Setting::Text("json".into()),
        }
    }

    fn usage(&self, name: &str) -> String {
        format!("{name}[=json]")
    }
}

/// A list of names. `+` separates them too, because opt splits a pipeline at every comma.
impl Value for Vec<String> {
    fn set(&mut self, setting: &Setting) -> Option<()> {
        let Setting::Text(text) = setting else { return None };
        let names = text.split([',', '+']).map(str::trim).filter(|name| !name.is_empty());
        *self = names.map(String::from).collect();
        Some(())
    }

    fn get(&self) -> Setting {
        Setting::Text(self.join("+"))
    }

    fn usage(&self, name: &str) -> String {
        format!("{name}=A+B")
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Value for $type {
            fn set(&mut self, setting: &Setting) -> Option<()> {
                let Setting::Text(text) = setting else { return None };
                *self = text.parse().ok()?;
                Some(())
            }

            fn get(&self) -> Setting {
                Setting::Text(self.to_string())
            }

            fn usage(&self, name: &str) -> String {
                format!("{name}=N")
            }
        }
    )*};
}
numbers!(u32, u64, usize);

impl Value for String {
    fn set(&mut self, setting: &Setting) -> Option<()> {
        let Setting::Text(text) = setting else { return None };
        text.clone_into(self);
        Some(())
    }

    fn get(&self) -> Setting {
        Setting::Text(self.clone())
    }

    fn usage(&self, name: &str) -> String {
        format!("{name}=TEXT")
    }
}

impl<T: Value + Default> Value for Option<T> {
    fn set(&mut self, setting: &Setting) -> Option<()> {
        let mut value = T::default();
        *self = match setting {
            Setting::Off => None,
            _ => Some(value.set(setting).map(|()| value)?),
        };
        Some(())
    }

    fn get(&self) -> Setting {
        self.as_ref().map_or(Setting::Off, T::get)
    }

    fn usage(&self, name: &str) -> String {
        T::default().usage(name)
    }
}
