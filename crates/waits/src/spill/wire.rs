//! Records as bytes. Fields have a fixed width, since each record is copied several times, and
//! the bytes never outlive a run.

pub(crate) trait Sink {
    fn write<const N: usize>(&mut self, bytes: [u8; N]);
}

impl Sink for Vec<u8> {
    #[inline(always)]
    fn write<const N: usize>(&mut self, bytes: [u8; N]) {
        self.extend_from_slice(&bytes);
    }
}

/// Only counts. For most records, the compiler does that.
impl Sink for usize {
    #[inline(always)]
    fn write<const N: usize>(&mut self, _: [u8; N]) {
        *self += N;
    }
}

/// Room that was counted out before, so that no field needs a check of its own.
impl Sink for &mut [u8] {
    #[inline(always)]
    fn write<const N: usize>(&mut self, bytes: [u8; N]) {
        let (field, rest) = std::mem::take(self).split_first_chunk_mut().expect("it was counted");
        (*field, *self) = (bytes, rest);
    }
}

pub(crate) trait Wire: Sized {
    fn put(&self, out: &mut impl Sink);

    fn get(input: &mut &[u8]) -> Option<Self>;

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.put(&mut bytes);
        bytes
    }
}

macro_rules! numbers {
    ($($type:ty)*) => {$(
        impl Wire for $type {
            #[inline(always)]
            fn put(&self, out: &mut impl Sink) {
                out.write(self.to_le_bytes());
            }

            #[inline(always)]
            fn get(input: &mut &[u8]) -> Option<Self> {
                let (bytes, rest) = input.split_first_chunk()?;
                *input = rest;
                Some(Self::from_le_bytes(*bytes))
            }
        }
    )*};
}
numbers!(u8 u32 u64 i64 u128 f64);

impl Wire for bool {
    #[inline(always)]
    fn put(&self, out: &mut impl Sink) {
        out.write([u8::from(*self)]);
    }

    #[inline(always)]
    fn get(input: &mut &[u8]) -> Option<Self> {
        Some(u8::get(input)? != 0)
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    #[inline(always)]
    fn put(&self, out: &mut impl Sink) {
        self.0.put(out);
        self.1.put(out);
    }

    #[inline(always)]
    fn get(input: &mut &[u8]) -> Option<Self> {
        Some((A::get(input)?, B::get(input)?))
    }
}

impl<T: Wire> Wire for Vec<T> {
    #[inline]
    fn put(&self, out: &mut impl Sink) {
        (self.len() as u32).put(out);
        self.iter().for_each(|item| item.put(out));
    }

    #[inline]
    fn get(input: &mut &[u8]) -> Option<Self> {
        let len = u32::get(input)? as usize;
        let mut items = Self::with_capacity(len.min(input.len()));
        for _ in 0..len {
            items.push(T::get(input)?);
        }
        Some(items)
    }
}

/// Defines structs that are [`Wire`].
macro_rules! wire {
    ($(
        $(#[$meta:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)* }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Default)]
        pub(crate) struct $name { $($(#[$doc])* pub $field: $type,)* }

        impl $crate::spill::Wire for $name {
            #[inline(always)]
            fn put(&self, out: &mut impl $crate::spill::Sink) {
                $($crate::spill::Wire::put(&self.$field, out);)*
            }

            #[inline(always)]
            fn get(input: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::spill::Wire::get(input)?,)* })
            }
        }
    )*};
}
pub(crate) use wire;

/// Defines plain enums that are [`Wire`]. The first variant is the default.
macro_rules! codes {
    ($($(#[$meta:meta])* enum $name:ident { $($(#[$doc:meta])* $variant:ident,)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum $name { #[default] $($(#[$doc])* $variant,)* }

        impl $crate::spill::Wire for $name {
            #[inline(always)]
            fn put(&self, out: &mut impl $crate::spill::Sink) {
                out.write([*self as u8]);
            }

            #[inline(always)]
            fn get(input: &mut &[u8]) -> Option<Self> {
                let code: u8 = $crate::spill::Wire::get(input)?;
                [$(Self::$variant),*].get(usize::from(code)).copied()
            }
        }
    )*};
}
pub(crate) use codes;
