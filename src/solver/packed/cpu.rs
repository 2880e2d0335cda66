//! Choosing instructions at run time. All of the solver's `unsafe` is here.

/// A set of instructions that this processor is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::solver) struct Cpu(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable,
    /// AVX2 and the bit counts, but not `pext`, which AMD ran in microcode before Zen 3.
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Pext,
    /// Vectors of eight boards, and `pext`.
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// Proof that `pext` and `pdep` may be used.
#[derive(Clone, Copy)]
pub(in crate::solver) struct Pext(Proof);

#[cfg(target_arch = "x86_64")]
type Proof = ();
#[cfg(not(target_arch = "x86_64"))]
type Proof = std::convert::Infallible;

impl Cpu {
    /// Every path that runs here, slowest first.
    pub fn available() -> Vec<Cpu> {
        #[cfg(target_arch = "x86_64")]
        if x86::has_features() {
            let pext = x86::pext_is_fast().then_some(Level::Pext);
            let avx512 = x86::has_avx512().then_some(Level::Avx512);
            return [Level::Portable, Level::Avx2].into_iter().chain(pext).chain(avx512).map(Cpu).collect();
        }
        vec![Cpu(Level::Portable)]
    }

    pub fn fastest() -> Cpu {
        // Asking costs a trip to the hypervisor on a virtual machine.
        static FASTEST: std::sync::OnceLock<Cpu> = std::sync::OnceLock::new();
        *FASTEST.get_or_init(|| Cpu::available().pop().unwrap_or(Cpu(Level::Portable)))
    }

    pub fn chosen(portable: bool) -> Cpu {
        if portable { Cpu(Level::Portable) } else { Cpu::fastest() }
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Pext => "avx2+pext",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => "avx512+pext",
        }
    }

    /// [`Cpu::run`] without the vector instructions, for chains of work on single words, which the
    /// compiler makes slower by moving them in and out of vectors.
    #[inline(always)]
    pub fn run_scalar<R>(self, work: impl FnOnce(Option<Pext>) -> R) -> R {
        match self.0 {
            Level::Portable => portable(work),
            // SAFETY: these levels are made only by `available`, once it has seen the features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::run_scalar::<false, R>(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Pext | Level::Avx512 => unsafe { x86::run_scalar::<true, R>(work) },
        }
    }

    /// Runs a copy of `work` compiled for these instructions. Only what is inlined gets them, so
    /// `work` and what it calls are `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce(Option<Pext>) -> R) -> R {
        match self.0 {
            Level::Portable => portable(work),
            // SAFETY: these levels are made only by `available`, once it has seen the features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::run::<false, R>(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Pext => unsafe { x86::run::<true, R>(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::run_avx512(work) },
        }
    }
}

#[inline(never)]
fn portable<R>(work: impl FnOnce(Option<Pext>) -> R) -> R {
    work(None)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__cpuid, _pdep_u64, _pext_u64};

    use super::Pext;

    pub fn has_features() -> bool {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
    }

    pub fn has_avx512() -> bool {
        is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
    }

    pub fn pext_is_fast() -> bool {
        const ZEN_3: u32 = 0x19;
        let vendor = __cpuid(0).ebx.to_le_bytes();
        let signature = __cpuid(1).eax;
        let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
        // "AuthenticAMD", and "HygonGenuine", which is a Zen 1.
        !matches!(&vendor, b"Auth" | b"Hygo") || family >= ZEN_3
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub fn run<const PEXT: bool, R>(work: impl FnOnce(Option<Pext>) -> R) -> R {
        work(PEXT.then_some(Pext(())))
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,popcnt")]
    pub fn run_avx512<R>(work: impl FnOnce(Option<Pext>) -> R) -> R {
        work(Some(Pext(())))
    }

    #[target_feature(enable = "bmi1,bmi2,popcnt")]
    pub fn run_scalar<const PEXT: bool, R>(work: impl FnOnce(Option<Pext>) -> R) -> R {
        work(PEXT.then_some(Pext(())))
    }

    impl Pext {
        #[inline(always)]
        pub fn extract(self, bits: u64, mask: u64) -> u64 {
            // SAFETY: a `Pext` is made only in the three functions above, which need BMI2 themselves.
            unsafe { _pext_u64(bits, mask) }
        }

        #[inline(always)]
        pub fn deposit(self, bits: u64, mask: u64) -> u64 {
            // SAFETY: as in `extract`.
            unsafe { _pdep_u64(bits, mask) }
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
impl Pext {
    pub fn extract(self, _: u64, _: u64) -> u64 {
        match self.0 {}
    }

    pub fn deposit(self, _: u64, _: u64) -> u64 {
        match self.0 {}
    }
}
