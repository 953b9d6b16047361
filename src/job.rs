//! The list of analyses, and the serialisable request and result types generated from it.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::analysis::{Analysis, Context, PartialListener};
use crate::error::Result;
use crate::genotypes::Study;
use crate::progress::Progress;
use crate::{baps, baseline, clusters, flock, season, summary};

/// Takes one `Name: Settings => Output` entry for each implementation of [`Analysis`]. The output
/// type is spelled out because tsify cannot resolve an associated type.
macro_rules! define_analyses {
    ($($name:ident: $settings:ty => $output:ty,)*) => {
        /// An analysis with its settings.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
        #[serde(tag = "analysis", content = "settings", rename_all = "camelCase")]
        pub enum Job {
            $($name($settings),)*
        }

        /// A result, with every setting that produced it.
        #[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
        #[serde(tag = "analysis", rename_all = "camelCase")]
        pub enum Outcome {
            $($name { settings: $settings, result: $output },)*
        }

        impl Job {
            /// Every analysis, with its default settings.
            pub fn list_defaults() -> Vec<Self> {
                vec![$(Self::$name(Default::default()),)*]
            }

            /// Long analyses pass their intermediate results to `on_partial`.
            pub fn run(
                self,
                study: &Study,
                seed: u32,
                progress: &Progress,
                on_partial: PartialListener<Outcome>,
            ) -> Result<Outcome> {
                let context = Context { study, seed, progress };
                match self {
                    $(Self::$name(settings) => {
                        let wrap = |result| Outcome::$name { settings: settings.clone(), result };
                        settings.run(context, &|build| on_partial(&|| wrap(build()))).map(wrap)
                    })*
                }
            }
        }
    };
}

define_analyses! {
    Summary: summary::SummarySettings => summary::Summary,
    Duplicates: summary::DuplicateSettings => summary::Duplicates,
    Cluster: clusters::ClustersSettings => clusters::ClustersResult,
    Flock: flock::FlockSettings => flock::FlockResult,
    Baps: baps::BapsSettings => baps::BapsResult,
    Mixture: season::CompositionSettings => season::CompositionResult,
    Assign: baseline::AssignSettings => baseline::AssignResult,
    Evaluate: baseline::EvaluateSettings => baseline::Evaluation,
}
